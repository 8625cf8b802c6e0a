"""The type stubs say what the module has."""

import ast

from python_module import FOLDER, sl

STUB = ast.parse((FOLDER / "snakeladder/_native.pyi").read_text())
CLASSES = {node.name: node for node in STUB.body if isinstance(node, ast.ClassDef)}


def public(names):
    return {name for name in names if not name.startswith("_")}


def names_in(node):
    return public(
        item.target.id if isinstance(item, ast.AnnAssign) else item.name
        for item in node.body
        if not isinstance(item, (ast.Import, ast.ImportFrom))
    )


def defaults_of(function):
    arguments = function.args
    pairs = [
        *zip(reversed(arguments.args), reversed(arguments.defaults)),
        *zip(arguments.kwonlyargs, arguments.kw_defaults),
    ]
    return {argument.arg: ast.literal_eval(default) for argument, default in pairs}


def comparable(value):
    if isinstance(value, sl.VectorEnv):
        return value.reset().tobytes(), value.game(0).state()
    if isinstance(value, sl.Game):
        return value.state()
    return value.tobytes() if hasattr(value, "tobytes") else value


def test_the_stubs_have_the_modules_names():
    assert (FOLDER / "snakeladder/py.typed").exists()
    assert names_in(STUB) == public(vars(sl._native))
    for name, node in CLASSES.items():
        members = vars(getattr(sl._native, name))
        assert names_in(node) == public(members)
        for function in node.body:
            is_property = "property" in map(ast.unparse, function.decorator_list)
            assert is_property == isinstance(members[function.name], property)


def test_the_stubs_have_the_modules_arguments_and_defaults():
    needed = {"state": sl.Game().state(), "moves": "..", "actions": [[0, 0]] * 256, "index": 0}
    for kind in (sl.Game, sl.VectorEnv):
        for function in CLASSES[kind.__name__].body:
            if isinstance(vars(kind)[function.name], property):
                continue
            names = [argument.arg for argument in function.args.args]
            results = []
            for optional in ({}, defaults_of(function)):
                call = kind if function.name == "__init__" else getattr(kind(), function.name)
                result = call(**{name: needed[name] for name in names if name in needed} | optional)
                results.append(comparable(result[0] if isinstance(result, tuple) else result))
            assert results[0] == results[1], function.name
        assert set(defaults_of(CLASSES[kind.__name__].body[0])) >= set(sl.Game().settings)
