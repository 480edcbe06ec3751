"""From a learning platform's download to `submitted/<student>/<chapter>/<chapter>.ipynb`."""

from course_tools.intake.report import IntakeReport
from course_tools.intake.taking import take_in
from course_tools.intake.timestamps import follow_zone

__all__ = ["IntakeReport", "follow_zone", "take_in"]
