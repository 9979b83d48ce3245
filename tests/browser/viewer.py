"""Finding the parts of a viewer."""


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def heading(page):
    return page.locator(".step-heading h2")


def step(page, number):
    return page.locator(f'[data-step="{number}"]')


def cell(page, side, line):
    return page.locator(f'.cell[data-side="{side}"][data-line="{line}"]')


def listed_steps(page):
    return [int(each.get_attribute("data-step")) for each in page.locator(".step").all()]


def choose(page, label, words):
    """In a picker that is long enough to be searched."""
    page.get_by_label(label, exact=True).click()
    page.keyboard.type(words)
    page.keyboard.press("Enter")
