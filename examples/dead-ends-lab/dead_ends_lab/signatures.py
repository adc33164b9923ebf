from grader.api.signature import Kind, Parameter, Signature

SIGNATURES = (Signature("count_dead_ends", (Parameter("rows", Kind.GRID),), Kind.INTEGER),)
BY_LANGUAGE: dict[str, tuple[Signature, ...]] = {}
