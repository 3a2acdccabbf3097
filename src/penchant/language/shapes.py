"""The shapes of a chat model's structured replies, as pydantic models."""

from functools import cache
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, create_model


class Shape(BaseModel):
    """Providers are told to add no fields, and any that they add are ignored."""

    model_config = ConfigDict(json_schema_extra={"additionalProperties": False})


def clipped_at(longest: int) -> Any:
    """A string. Not every provider enforces a length, so a longer one is cut."""
    return Annotated[
        str,
        AfterValidator(lambda text: text[:longest]),
        Field(json_schema_extra={"maxLength": longest}),
    ]


def list_of(each: Any, most: int) -> Any:
    """The bound stops a small model from running on. A longer list is kept whole."""
    return Annotated[list[each], Field(json_schema_extra={"maxItems": most})]


def shape(name: str, /, **fields: Any) -> type[Any]:
    return create_model(name, __base__=Shape, **fields)


@cache
def numbered(name: str, each: Any, count: int) -> type[Any]:
    """A field for each of the numbers from 1, so that silence cannot pass for an answer."""
    return shape(name, **{str(number): each for number in range(1, count + 1)})
