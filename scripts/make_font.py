"""Cut the figures' Chinese font from Noto Sans CJK: python scripts/make_font.py FILE.ttc

FILE is NotoSansCJK-Regular.ttc, as in Debian's fonts-noto-cjk. The cut holds each character of the
translations and, for an instructor's own labels, GB 2312's 3,755 commonest. Its licence
asks that it have another name.
"""

import string
import sys
from itertools import product

from fontTools import subset
from fontTools.ttLib import TTCollection

from course_lib.figures.plots import CHINESE_FONT
from course_tools import layout

NAME = "Course Figures SC"
SIGNS = "−×÷±≈→…–²½"
GREEK = "αβγδηλσ"
_FIRST_LEVEL = bytes(
    byte for pair in product(range(0xB0, 0xD8), range(0xA1, 0xFF)) for byte in pair
)
COMMON = _FIRST_LEVEL[:-10].decode("gb2312")  # Its last five places are empty.


def main(collection: str) -> None:
    fonts = TTCollection(collection, recalcTimestamp=False).fonts
    font = next(each for each in fonts if each["name"].getDebugName(1) == "Noto Sans CJK SC")
    files = [*layout.SOLUTIONS.glob("zh/library.po"), *layout.SOLUTIONS.glob("*/zh/c*.po")]
    text = "".join(path.read_text(encoding="utf-8") for path in files)
    # Names 0, 13 and 14 are the copyright and the licence.
    options = subset.Options(layout_features=[], hinting=False, name_IDs=[0, 1, 2, 4, 6, 13, 14])
    cutter = subset.Subsetter(options)
    cutter.populate(text=text + COMMON + string.printable + SIGNS + GREEK)
    cutter.subset(font)
    for record in font["name"].names:
        if record.nameID in (1, 4, 6):
            record.string = NAME.replace(" ", "") if record.nameID == 6 else NAME
    outlines = font["CFF "].cff
    outlines.fontNames = [NAME.replace(" ", "")]
    outlines.topDictIndex[0].FullName = outlines.topDictIndex[0].FamilyName = NAME
    font.save(CHINESE_FONT)


if __name__ == "__main__":
    main(sys.argv[1])
