"""The settings that a class's `nbgrader_config.py` takes from the course."""

from pathlib import Path

from traitlets.config import Config

_OURS = "course_tools.grading.steps"
_STOCK = "nbgrader.preprocessors"


def configure(c: Config, config_file: str) -> None:
    """Class folders call this by name, so it must stay where it is."""
    c.CourseDirectory.root = str(Path(config_file).resolve().parent)
    c.CourseDirectory.course_id = "nncourse"
    c.Exporter.optimistic_validation = True
    c.Execute.skip_cells_with_tag = "demo"  # for `nbgrader validate`
    c.GenerateAssignment.preprocessors = [
        "course_tools.releasing.check_source.CheckSource",
        "course_tools.releasing.migrate_source.MigrateSource",
        f"{_STOCK}.IncludeHeaderFooter",
        f"{_STOCK}.InstantiateTests",
        f"{_STOCK}.LockCells",
        f"{_STOCK}.ClearSolutions",
        f"{_STOCK}.ClearOutput",
        f"{_STOCK}.CheckCellMetadata",
        f"{_STOCK}.ComputeChecksums",
        "course_tools.grading.save_cells.SaveCells",
        f"{_STOCK}.ClearHiddenTests",
        f"{_STOCK}.ClearMarkScheme",
        "course_tools.authoring.shorten_checks.ShortenChecks",
        f"{_STOCK}.ComputeChecksums",
    ]
    c.Autograde.exporter_class = f"{_OURS}.TolerantExporter"
    c.Autograde.sanitize_preprocessors = [f"{_OURS}.Rebuild"]
    c.Autograde.autograde_preprocessors = [f"{_OURS}.ContainedExecute", f"{_OURS}.SaveScores"]
    c.ExchangeFactory.release_assignment = (
        "course_tools.grading.release_assignment.ReleaseAssignment"
    )
    c.ExchangeFactory.release_feedback = "course_tools.grading.release_feedback.ReleaseFeedback"
    c.HTMLExporter.filters = {"markdown2html": "course_tools.markup.notebook_cell"}
    c.GenerateFeedback.exporter_class = "course_tools.commands.feedback_button.FeedbackExporter"
    c.GenerateFeedback.preprocessors = []
