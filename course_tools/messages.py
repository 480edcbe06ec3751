"""What an instructor reads in the terminal, in English, and in the report, in either language."""

from course_lib.i18n import Text


class Message(str):
    """The English, which remembers how to translate itself."""

    text: Text

    def __new__(cls, template: str, **fields: object) -> "Message":
        text = Text(template, **{k: getattr(v, "text", v) for k, v in fields.items()})
        message = super().__new__(cls, text.in_language("en"))
        message.text = text
        return message


def in_language(message: str, lang: str) -> str:
    """A plain string, such as an error that Python gave, stays as it is."""
    return message.text.in_language(lang) if isinstance(message, Message) else message
