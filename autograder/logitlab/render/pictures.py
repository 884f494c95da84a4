"""Make a student's picture light enough for a page that holds hundreds."""

import base64
import io
import warnings
from dataclasses import dataclass

from PIL import Image, ImageChops, ImageFilter, ImageOps

from logitlab.kit.written import pictures

MAX_MEGAPIXELS = 120  # a phone's photo has 12 to 50
MAX_SVG_BYTES = 2_000_000
SHOWN_PIXELS = 2_000_000  # enough to read a sheet of handwriting
LIGHT_BYTES = 150_000  # the size to aim for

_QUALITIES = (80, 60, 40, 25)  # of a JPEG, tried in turn until it is small enough
_LONGEST_SIDE = 16_000  # pixels
_DARK, _LIGHT = 80, 215  # of 255: ink beyond these is lost on a dark and on a white background
_LEAST_OPACITY = 64  # of 255: a pixel that is less opaque counts as clear
_NEGLIGIBLE_SHARE = 0.03  # a smaller share of the ink is not writing
_MEDIA_TYPES = {b"\x89P": "image/png", b"\xff\xd8": "image/jpeg"}


@dataclass(frozen=True)
class Unshown:
    """Stands for a picture that cannot be shown, and says why."""

    reason: str  # ends the sentence "This picture ..."


def shrink_for_page(data: bytes) -> bytes | Unshown:
    """Return the picture in a form that is small enough for a page, or why it cannot be shown.

    An SVG stays as it is, and so does a small PNG that shows on white. Any other becomes a JPEG.
    """
    if reason := pictures.why_not_shown(data):
        return Unshown(reason)
    if pictures.is_svg(data):
        limit = f"is an SVG drawing over the limit of {MAX_SVG_BYTES // 1_000_000} MB"
        return data if len(data) <= MAX_SVG_BYTES else Unshown(limit)
    too_large = Unshown(f"is over the limit of {MAX_MEGAPIXELS} megapixels")
    try:
        with warnings.catch_warnings(action="ignore"):
            image = Image.open(io.BytesIO(data), formats=["PNG", "JPEG", "GIF", "WEBP", "BMP"])
            pixels = image.width * image.height
            if pixels > MAX_MEGAPIXELS * 1_000_000:
                return too_large
            is_small = len(data) <= LIGHT_BYTES and pixels <= SHOWN_PIXELS
            if image.format == "PNG" and is_small and _background_for(image) == "white":
                return data
            return _as_jpeg(image)
    except Image.DecompressionBombError:
        return too_large
    except Exception:  # the decoders' errors share no other base
        return Unshown("is damaged")


def media_type(light: bytes) -> str:
    """Return the media type of a picture that `shrink_for_page` gave."""
    return _MEDIA_TYPES.get(light[:2], "image/svg+xml")


def data_uri(light: bytes) -> str:
    """Return the picture as an <img>'s `src`, in which even an SVG runs and fetches nothing."""
    return f"data:{media_type(light)};base64,{base64.b64encode(light).decode()}"


def _background_for(image: Image.Image) -> str:
    """Return a colour for the picture's clear parts, against which the ink beside them shows."""
    image.load()
    if not image.has_transparency_data:
        return "white"
    grey, alpha = image.convert("RGBA").convert("LA").split()
    if alpha.getextrema() == (255, 255):
        return "white"
    clear = alpha.point(lambda value: 255 if value < _LEAST_OPACITY else 0)
    # Blurring grows the clear parts by a pixel, so the difference is the ink along their edges.
    near_clear = clear.filter(ImageFilter.BoxBlur(1)).point(lambda value: 255 if value else 0)
    shades = grey.histogram(ImageChops.subtract(near_clear, clear))
    light, dark = sum(shades[_LIGHT:]), sum(shades[:_DARK])
    if light <= _NEGLIGIBLE_SHARE * sum(shades):
        return "white"
    if dark <= _NEGLIGIBLE_SHARE * sum(shades):
        return "#222222"
    return "#909090"  # a grey, for light and dark ink together


def _as_jpeg(image: Image.Image) -> bytes:
    """Return the picture upright, scaled down, on its background, and compressed."""
    scale = min(1, (SHOWN_PIXELS / (image.width * image.height)) ** 0.5)
    longest = min(round(max(image.size) * scale), _LONGEST_SIDE)
    image.draft("RGB", (max(int(image.width * scale), 1), max(int(image.height * scale), 1)))
    if image.mode.startswith("I"):  # 16 bits of grey, which a conversion would clip to white
        image = image.convert("I").point(lambda value: value / 256)
    image = ImageOps.exif_transpose(image).convert("RGBA" if image.has_transparency_data else "RGB")
    image.thumbnail((longest, longest))
    flat = Image.new("RGB", image.size, _background_for(image))
    flat.paste(image, mask=image if image.mode == "RGBA" else None)
    for quality in _QUALITIES:
        saved = io.BytesIO()
        flat.save(saved, "JPEG", quality=quality, optimize=True)
        if saved.tell() <= LIGHT_BYTES:
            break
    return saved.getvalue()
