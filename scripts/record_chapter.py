"""Renew the run that a site without PyTorch shows: python scripts/record_chapter.py CHAPTER"""

import sys

from course_tools import layout
from course_tools.solved.recording import record

if __name__ == "__main__":
    for chapter in layout.pick_chapters(sys.argv[1:] or ["14"], layout.chapters()):
        record(chapter)
