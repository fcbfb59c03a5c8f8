"""Screenshots and clips, embedded in the page."""

import base64
import io
from collections.abc import Sequence

from markupsafe import Markup
from PIL import Image

from playalike.arrays import Pixels
from playalike.reports.drawing import element

LONGEST_SIDE = 320


def clip(title: str, frames: Sequence[Pixels] | Pixels, frames_per_second: float = 10) -> Markup:
    """A looping picture of (height, width, 3) frames, all of one size. One frame gives a still."""
    images = [Image.fromarray(frame) for frame in frames]
    for image in images:
        image.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    file = io.BytesIO()
    images[0].save(
        file,
        "WEBP",
        save_all=True,
        append_images=images[1:],
        duration=round(1000 / frames_per_second),
        quality=70,
    )
    source = "data:image/webp;base64," + base64.b64encode(file.getvalue()).decode()
    picture = Markup('<img src="{}" alt="{}">').format(source, title)
    return element("figure", element("figcaption", title), picture, class_="clip")
