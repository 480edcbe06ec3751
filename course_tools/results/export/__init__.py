"""Marks into the sheet that the instructor downloaded, and feedback into zips to upload."""

from course_tools.results.export.exporting import Export, check_sheet
from course_tools.results.export.request import Request

__all__ = ["Export", "Request", "check_sheet"]
