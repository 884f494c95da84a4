"""Self-contained HTML pages, from the templates beside this file."""

from functools import cache
from pathlib import Path
from urllib.parse import quote

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from logitlab.kit.drills.plots import svg
from logitlab.kit.kernel.display import with_code_tags
from logitlab.kit.suites.headlines import also_fails, headline
from logitlab.render.markdown import render_markdown, render_markdown_line


def render_page(name: str, **values: object) -> bytes:
    """Fill the template of that name with the values, and return the page in UTF-8."""
    return _environment().get_template(f"{name}.html").render(values).encode(errors="replace")


def render_page_as_typed(name: str, **values: object) -> str:
    """Return the page with each Markdown text left unrendered, in a <markdown> element."""
    return _environment(keeps_markdown=True).get_template(f"{name}.html").render(values)


@cache
def _environment(*, keeps_markdown: bool = False) -> Environment:
    """Return the Jinja environment, with the filters that the templates use."""
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        auto_reload=False,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["points"] = lambda points: f"{round(points, 2):g}"
    environment.filters["headline"] = headline
    environment.filters["also_fails"] = also_fails
    environment.filters["percent"] = lambda share: f"{share:.0%}"
    environment.filters["breakable"] = lambda name: Markup("_<wbr>").join(name.split("_"))
    environment.filters["path_part"] = lambda text: quote(text, safe="")
    environment.filters["with_code"] = lambda text: Markup(with_code_tags(str(escape(text))))
    as_typed = Markup("<markdown>{}</markdown>").format
    environment.filters["markdown"] = as_typed if keeps_markdown else render_markdown
    environment.filters["markdown_line"] = as_typed if keeps_markdown else render_markdown_line
    environment.filters["svg"] = lambda plot: Markup(svg(plot))
    environment.filters["decoded"] = lambda data: data.decode(errors="replace")
    return environment
