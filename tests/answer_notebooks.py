"""hw1's handout with cells of all kinds in the place of its written answer."""

import base64
import io
import json

from PIL import Image

from logitlab.assignment import paths
from logitlab.kit.written.finding import PLACEHOLDER

QUESTION = "likelihood_in_words"


def picture(colour="red", size=(40, 20), kind="PNG", **options):
    saved = io.BytesIO()
    Image.new("RGB", size, colour).save(saved, kind, **options)
    return saved.getvalue()


def in_base64(data):
    return base64.b64encode(data).decode()


def prose(source, **pasted):
    """`pasted` has the cell's attachments, by their names without ".png"."""
    attachments = {f"{name}.png": {"image/png": in_base64(data)} for name, data in pasted.items()}
    return {"cell_type": "markdown", "metadata": {}, "source": source, "attachments": attachments}


def code(source, *bundles):
    """Each of the `bundles` is an output, by media type."""
    outputs = [{"output_type": "display_data", "metadata": {}, "data": data} for data in bundles]
    cell = {"cell_type": "code", "metadata": {}, "source": source, "execution_count": 1}
    return cell | {"outputs": outputs}


def plot(data, source="# the curve\n'drawn'"):
    return code(source, {"image/png": in_base64(data), "text/plain": "<Figure size 640x480>"})


def answered(*answer, change=None):
    """No exercise is started. `change` is given the cells, and the answer's position."""
    notebook = json.loads((paths.HANDOUTS / "hw1/hw1.ipynb").read_bytes())
    cells = notebook["cells"]
    for cell in cells:
        cell["source"] = "".join(cell["source"])
    at = next(at for at, cell in enumerate(cells) if cell["source"] == PLACEHOLDER)
    if answer:
        first, *more = (prose(cell) if isinstance(cell, str) else cell for cell in answer)
        cells[at : at + 1] = [first | {"metadata": cells[at]["metadata"]}, *more]
    if change:
        change(cells, at)
    return json.dumps(notebook).encode()
