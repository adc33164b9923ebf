"""Names and numbers compared as people and spreadsheets vary them."""

from grader.intake.names import could_be_one, id_key, name_key, name_keys

__all__ = ["could_be_one", "id_key", "name_key", "name_keys"]
