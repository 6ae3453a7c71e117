"""Both analyses of a conversation: its discourse links and its actions."""

from tellback.conversation import Conversation, Structure
from tellback.structure.actions import find_actions
from tellback.structure.discourse import DiscourseParser
from tellback.structure.syntax import SyntaxParser


class Analyser:
    """Loads both parsers once, for one conversation or many."""

    def __init__(self) -> None:
        self._discourse = DiscourseParser()
        self._syntax = SyntaxParser()

    def analyse(self, conversation: Conversation) -> Structure:
        links = self._discourse.parse(conversation)
        return Structure(links, find_actions(conversation, links, self._syntax.parse))
