"""Each export, read back by the program that it is for."""

import ast
import csv
import html
import json
import re
import subprocess
from pathlib import Path

import octave as octave_runner
import pytest
from openpyxl import load_workbook

from id3port import grow, steps

ODD = ["$x^2$", "a\\n", 'say "hi"', "it's", "</script><b>", "R&amp;D", "[red]", "=1+1", "中文"]
TABLE = [["<i>$a$</i>", "class"], *([value, f"{value}!"] for value in ODD)]


@pytest.fixture
def odd():
    return grow(TABLE, header=True)


def test_the_python_articles_dict(cli):
    printed = cli("tree", "watermelon3-16", "--format", "dict", "--class-names", "是=好瓜,否=坏瓜")
    assert ast.literal_eval(printed.out) == {
        "纹理=?": {
            "清晰": {"密度<=0.3815?": {"是": "坏瓜", "否": "好瓜"}},
            "模糊": "坏瓜",
            "稍糊": {"触感=?": {"硬滑": "坏瓜", "软粘": "好瓜"}},
        }
    }


def test_the_node_table_links_by_node():
    rows = [line.split("\t") for line in grow("watermelon3a").show("table").split("\n")[1:]]
    assert rows[0][:4] + rows[0][6:] == ["1", "0", "2", "2 3", "0.126", "含糖率"]


def test_rules():
    assert grow("loan").show("rules").split("\n") == [
        "IF 有自己的房子 = 否 AND 有工作 = 否 THEN 否",
        "IF 有自己的房子 = 否 AND 有工作 = 是 THEN 是",
        "IF 有自己的房子 = 是 THEN 是",
    ]


def test_text_stays_text_in_the_printed_forms(odd):
    assert ast.literal_eval(odd.show("dict")) == {"<i>$a$</i>=?": {v: f"{v}!" for v in ODD}}
    [root] = json.loads(odd.show("echarts"))["series"][0]["data"]
    assert {child["name"] for child in root["children"]} == {f"{v}\n{v}!" for v in ODD}
    assert "</script>" not in odd.show("echarts")
    for text in odd.show("text"), odd.show("rules"), odd.show("table"), str(steps(TABLE)):
        assert all(f"{value}!" in text for value in ODD)


def test_graphviz_draws_the_labels_as_typed(odd, dot):
    svg = subprocess.check_output([dot, "-Tsvg"], input=odd.show("dot").encode()).decode()
    assert set(ODD) <= set(map(html.unescape, re.findall(r">([^<]*)</text>", svg)))


def test_octave_rebuilds_the_struct(odd, octave, tmp_path):
    odd.save(tmp_path / "odd.m")
    grow("watermelon3").save(tmp_path / "melon.m")
    code = r"""
        odd; for c = Node.children; fprintf('%s\n', c.value{1}); end
        melon; c = Node.children(2).children(1);
        fprintf('%s %s %.4f %s', c.name{1}, c.branch{1}, c.threshold, c.value{1})"""
    *values, last = octave_runner.evaluate(tmp_path, code, octave).split("\n")
    assert (set(values), last) == ({f"{value}!" for value in ODD}, "密度 <= 0.3815 否")


def test_no_cell_of_a_spreadsheet_is_a_formula(odd, tmp_path):
    for kind in "xlsx", "csv":
        odd.predict(TABLE).save(tmp_path / f"rows.{kind}")
    cells = [cell for row in load_workbook(tmp_path / "rows.xlsx").active for cell in row]
    assert {cell.data_type for cell in cells} == {"s"}
    assert set(ODD) <= {cell.value for cell in cells}
    text = (tmp_path / "rows.csv").read_text("utf-8")
    assert text.startswith("\ufeff")  # or Excel takes the Chinese for GBK
    assert ["8", "'=1+1", "'=1+1!", "'=1+1!"] in csv.reader(text.splitlines())


def in_browser(chromium, page, script):
    """What a script returns when it runs after the page's own."""
    probe = f"<script>document.title = JSON.stringify((() => {{ {script} }})())</script>"
    Path(page).write_text(Path(page).read_text("utf-8") + probe, "utf-8")
    flags = ["--headless", "--no-sandbox", f"--user-data-dir={page.parent / 'profile'}"]
    dom = subprocess.run(
        [chromium, *flags, "--dump-dom", page.as_uri()], capture_output=True, timeout=120
    )
    return json.loads(html.unescape(re.search("<title>(.*?)</title>", dom.stdout.decode())[1]))


def test_the_page_folds_and_zooms(chromium, tmp_path):
    grow("watermelon3").save(tmp_path / "tree.html")
    script = """
        const all = selector => [...document.querySelectorAll(selector)];
        const click = element => element.dispatchEvent(new MouseEvent("click"));
        const width = () => all("#tree")[0].getBoundingClientRect().width;
        const counts = [all(".node").length], before = width();
        click(all("#in")[0]);
        const zoom = width() / before;
        for (const _ of [1, 2]) { click(all(".split")[1]); counts.push(all(".node").length); }
        return [counts, zoom > 1.1, all(".node")[0].textContent,
                performance.getEntriesByType("resource").length];"""
    found = in_browser(chromium, tmp_path / "tree.html", script)
    assert found == [[8, 6, 8], True, "纹理否: 9, 是: 8信息增益 0.381", 0]


def test_text_stays_text_on_both_pages(odd, chromium, tmp_path):
    for result in odd, steps(TABLE):
        result.save(tmp_path / "page.html")
        script = """return [...document.querySelectorAll("text, td")].map(e => e.textContent)"""
        shown = "\n".join(in_browser(chromium, tmp_path / "page.html", script))
        assert all(f"{value}!" in shown for value in ODD)


def test_results_display_themselves_in_jupyter(odd):
    for result in odd, steps(TABLE), odd.predict(TABLE):
        assert "&lt;/script&gt;" in result._repr_html_()
        assert "</script>" not in result._repr_html_()
