"""Reads the view back out of a saved page or a link."""

import base64
import json
import zlib
from html.parser import HTMLParser


class SavedView(HTMLParser):
    text = ""
    is_inside = False

    def handle_starttag(self, tag, attributes):
        self.is_inside = ("id", "saved-view") in attributes

    def handle_endtag(self, tag):
        self.is_inside = False

    def handle_data(self, data):
        if self.is_inside:
            self.text += data


def view_of_page(path):
    parser = SavedView()
    parser.feed(path.read_text(encoding="utf-8"))
    return json.loads(parser.text)["view"]


def view_of_link(link):
    packed = base64.urlsafe_b64decode(link.partition("#v1.")[2] + "==")
    return json.loads(zlib.decompress(packed, -zlib.MAX_WBITS))
