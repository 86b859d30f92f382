import ast
from pathlib import Path

import vnutri

# Each may import only those before it.
ORDER = (
    "foods media networks selection footage evidence estimation pipeline output records research "
    "review cli"
).split()


def test_imports_point_up_the_list():
    root, wrong = Path(vnutri.__file__).parent, []
    for path in root.rglob("*.py"):
        own = path.relative_to(root).parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("vnutri."):
                other = node.module.split(".")[1]
                if own in ORDER and other in ORDER[ORDER.index(own) + 1 :]:
                    wrong.append(f"{path.relative_to(root)} imports {node.module}")
    assert wrong == []
