// The pictures that did not come, as when a seat had lost its server, so that they can be asked for again.

const failed = new Set<Element>();

export function noteFailedPictures(): void {
  window.addEventListener(
    'error',
    ({ target }) => {
      for (const picture of failed) if (!picture.isConnected) failed.delete(picture);
      if (target instanceof HTMLImageElement || target instanceof SVGImageElement) failed.add(target);
    },
    { capture: true },
  );
}

export function reloadFailedPictures(): void {
  for (const picture of failed) {
    const attribute = picture instanceof HTMLImageElement ? 'src' : 'href';
    const address = picture.getAttribute(attribute)!;
    picture.removeAttribute(attribute);
    picture.setAttribute(attribute, address);
  }
  failed.clear();
}
