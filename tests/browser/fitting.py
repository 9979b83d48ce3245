"""Finding text that lies on other text, or is cut off at the side with no sign of it."""

_MISFITS = """(viewer) => {
  const [found, shown] = [[], []];
  const texts = document.createTreeWalker(viewer, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const { data, parentElement: parent } = texts.currentNode;
    const isSeen = parent.checkVisibility({ visibilityProperty: true, opacityProperty: true });
    // A graph is panned, and lies under its buttons.
    if (!data.trim() || !isSeen || parent.closest(".ruler, .graph-canvas")) continue;
    const range = document.createRange();
    range.selectNode(texts.currentNode);
    for (let { left, right, top, bottom } of range.getClientRects()) {
      for (let frame = parent; viewer.contains(frame); frame = frame.parentElement) {
        const style = getComputedStyle(frame);
        if (style.overflowX === "visible" && frame !== viewer) continue;
        const room = frame.getBoundingClientRect();
        [top, bottom] = [Math.max(top, room.top), Math.min(bottom, room.bottom)];
        if (bottom - top < 1) break;
        const isCut = left < room.left - 2 || right > room.right + 2;
        if (isCut && style.textOverflow !== "ellipsis") found.push(`cut: ${data}`);
        [left, right] = [Math.max(left, room.left), Math.min(right, room.right)];
      }
      const [node, layer] = [texts.currentNode, parent.closest("thead")];
      if (right > left && bottom > top) shown.push({ left, right, top, bottom, node, layer });
    }
  }
  shown.forEach((one, at) => {
    for (const other of shown.slice(at + 1)) {
      const across = Math.min(one.right, other.right) - Math.max(one.left, other.left);
      const down = Math.min(one.bottom, other.bottom) - Math.max(one.top, other.top);
      if (across > 2 && down > 4 && one.layer === other.layer && one.node !== other.node) {
        found.push(`overlap: ${one.node.data} | ${other.node.data}`);
      }
    }
  });
  return [...new Set(found)];
}"""


def redrawn(page):
    """A view measures its room in one frame, and draws itself in the next."""
    page.evaluate(
        "async () => { for (const _ of '1234') await new Promise(requestAnimationFrame) }"
    )


def misfits(viewer):
    redrawn(viewer.page)
    return viewer.evaluate(_MISFITS)


def misfits_by_tab(viewer):
    found = {}
    for tab in viewer.get_by_role("tablist", name="Views").get_by_role("tab").all():
        tab.click()
        found[tab.text_content()] = misfits(viewer)
    assert len(found) > 1
    return {tab: each for tab, each in found.items() if each}
