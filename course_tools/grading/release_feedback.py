"""nbgrader's Release Feedback, for a class in which some did not hand in through the exchange."""

import glob
from pathlib import Path

from nbgrader.exchange.default import ExchangeReleaseFeedback


class ReleaseFeedback(ExchangeReleaseFeedback):
    """The exchange files a page under the secret and the time that `nbgrader submit` made.

    A student with neither could never fetch it, and a time made up for them could make them late.
    """

    def copy_files(self) -> None:
        everyone: str = self.src_path
        released = 0
        for folder in map(Path, sorted(glob.glob(everyone))):
            if all(
                (folder / name).is_file() for name in ("timestamp.txt", "submission_secret.txt")
            ):
                for page in folder.glob("*.html"):
                    released += 1
                    page.chmod(page.stat().st_mode | 0o044)  # Its copy keeps the mode.
                self.src_path: str = glob.escape(str(folder))
                super().copy_files()
            else:
                self.log.warning(
                    "%s was not released: that work did not come through the exchange.", folder
                )
        self.src_path = everyone
        if not released:
            self.fail(
                "Nothing was released: no feedback is for work that came through the exchange. "
                "`nncourse grade` writes the pages, and `nncourse export` zips them for a platform."
            )
