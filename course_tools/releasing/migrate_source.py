"""The step of nbgrader's release for a source that was copied in from an older class."""

from typing import Any

from nbformat import NotebookNode
from nbgrader.preprocessors import NbGraderPreprocessor

from course_tools.submission.migrate import migrated


class MigrateSource(NbGraderPreprocessor):
    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        return migrated(nb), resources
