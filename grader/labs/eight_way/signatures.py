"""The functions that students write."""

from grader.api.signature import Kind, Parameter, Signature

_GRID, _ROUTE = Parameter("grid", Kind.GRID), Parameter("route", Kind.CELLS)

SIGNATURES = (
    Signature("generate_maze", (Parameter("rows", Kind.INTEGER), Parameter("cols", Kind.INTEGER)), Kind.GRID),
    Signature("find_path", (_GRID,), Kind.CELLS),
    Signature("shortest_path", (_GRID,), Kind.CELLS),
    Signature("render", (_GRID, _ROUTE), Kind.TEXT),
    Signature("save_path", (_ROUTE, Parameter("filename", Kind.FILE)), Kind.NOTHING),
)
BY_LANGUAGE: dict[str, tuple[Signature, ...]] = {}
