import ast
from pathlib import Path

PACKAGE = Path(__file__).parent.parent / "logsense"
ORDER = (
    "errors locate textfile textrules report settings redact ingest cleaning threads knowledge extract predict reason "
    "history engine render machine authoring training github batch cli __main__"
)


def test_imports_run_one_way():
    order = ORDER.split()
    backwards = []
    for path in PACKAGE.rglob("*.py"):
        layer = path.relative_to(PACKAGE).with_suffix("").parts[0]
        for node in ast.walk(ast.parse(path.read_text("utf-8"))) if layer != "__init__" else ():
            is_ours = isinstance(node, ast.ImportFrom) and (node.module or "").startswith("logsense.")
            if is_ours and order.index(node.module.split(".")[1]) > order.index(layer):
                backwards.append(f"{path.name} imports {node.module}")
    assert backwards == []
