"""What the class remembers that nbgrader has no column for.

It is one more table in the gradebook, so it is saved, copied and restored together with the marks.
"""

from collections.abc import Mapping
from typing import Any

from nbgrader.api import Gradebook
from sqlalchemy import JSON, Column, MetaData, String, Table, bindparam, select
from sqlalchemy.schema import CreateTable

_TABLE = Table(
    "nncourse_memory",
    MetaData(),
    Column("topic", String(255), primary_key=True),
    Column("name", String(255), primary_key=True),
    Column("value", JSON),
)


class Memory:
    """Values by name. They are saved when the gradebook commits."""

    def __init__(self, gradebook: Gradebook, topic: str) -> None:
        self._db, self._topic = gradebook.db, topic
        self._db.execute(CreateTable(_TABLE, if_not_exists=True))
        self._rows = select(_TABLE.c.name, _TABLE.c.value).where(_TABLE.c.topic == topic)

    def all(self) -> dict[str, Any]:
        return {row.name: row.value for row in self._db.execute(self._rows)}

    def names(self) -> list[str]:
        return sorted(self._db.scalars(self._rows.with_only_columns(_TABLE.c.name)))

    def get(self, name: str) -> Any:
        row = self._db.execute(self._rows.where(_TABLE.c.name == name)).first()
        return row and row.value

    def set(self, name: str, value: Any) -> None:
        """None forgets it."""
        if value != self.get(name):
            self.update({name: value})

    def update(self, values: Mapping[str, Any]) -> None:
        rows = [{"topic": self._topic, "name": k, "value": v} for k, v in values.items()]
        if rows:
            old = _TABLE.delete().filter_by(topic=self._topic, name=bindparam("old"))
            self._db.execute(old, [{"old": name} for name in values])
        if kept := [row for row in rows if row["value"] is not None]:
            self._db.execute(_TABLE.insert(), kept)
