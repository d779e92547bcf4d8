"""A tool's arguments in the part of JSON Schema that every server takes.

llama.cpp compiles a schema into a grammar, and refuses many patterns and lengths. So a model is
told the bounds in words, and the gate enforces them.
"""

from typing import Any

Schema = dict[str, Any]

KEPT = ("type", "enum", "required")
IN_WORDS = {
    "minimum": "At least {}.",
    "maximum": "At most {}.",
    "maxLength": "Up to {} characters.",
    "maxItems": "Up to {} items.",
}


def plain_schema(schema: Schema, definitions: Schema | None = None) -> Schema:
    definitions = definitions or schema.get("$defs", {})
    # An optional argument is one that may be left out, so null need not be offered too.
    choices = [each for each in schema.get("anyOf", ()) if each.get("type") != "null"]
    if len(choices) == 1:
        schema = {**choices.pop(), **schema}
    if "$ref" in schema:
        schema = {**definitions[schema["$ref"].rpartition("/")[2]], **schema}

    plain = {key: schema[key] for key in KEPT if key in schema}
    if description := _description(schema):
        plain["description"] = description
    if "const" in schema:
        plain["enum"] = [schema["const"]]
    if choices:
        plain["anyOf"] = [plain_schema(each, definitions) for each in choices]
    if "items" in schema:
        plain["items"] = plain_schema(schema["items"], definitions)
    if "properties" in schema:
        fields = schema["properties"].items()
        plain["properties"] = {name: plain_schema(each, definitions) for name, each in fields}
        plain["additionalProperties"] = False
    return plain


def _description(schema: Schema) -> str:
    bounds = [words.format(schema[key]) for key, words in IN_WORDS.items() if key in schema]
    if schema.get("pattern", "").startswith("^"):  # any other only asks for some text
        bounds.append(f"Of the form {schema['pattern']}")
    return " ".join([schema.get("description", ""), *bounds]).strip()
