/** Handing text to the user. */

/** Whether it worked. `near` is any element of the viewer. */
export async function copyText(text: string, near: HTMLElement): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    // There is no clipboard API over plain HTTP, and frames are often refused it.
    const field = document.createElement("textarea");
    field.value = text;
    field.style.cssText = "position:fixed;opacity:0";
    // A field's value has LF line ends, whatever it was given.
    field.oncopy = (event) => {
      event.clipboardData?.setData("text/plain", text);
      event.preventDefault();
    };
    near.after(field);
    field.select();
    const isCopied = document.execCommand("copy");
    field.remove();
    near.focus({ preventScroll: true });
    return isCopied;
  }
}

export function download(name: string, text: string, type: string): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
