"""The course: questions, learner copies, the offline site and coursework. Notebooks import these names."""

from rocnb.lazy import namespace

_HOMES = {
    "Prediction": "course.questions",
    "Choice": "course.questions",
    "Number": "course.questions",
    "Vote": "course.questions",
    "Reveal": "course.questions",
    "ReadingSession": "course.reader.session",
    "YourReads": "course.reader.session",
    "ClassStudy": "course.reader.meeting",
    "OwnNumbers": "course.parts",
    "PaperCheck": "course.parts",
    "Meeting": "course.parts",
    "Contents": "course.navigation",
    "FinalTest": "course.exam",
    "Record": "course.exam",
    "Pack": "course.pack",
    "paired_scores": "explorers.uncertainty",
    "DATA": "resources",
    "p_clause": "text",
    # In a learner's copy only.
    "ask": "course.questions",
    "Guide": "course.navigation",
    "Onward": "course.navigation",
    "BUTTON": "course.begin",
}
__all__ = list(_HOMES)
__getattr__, __dir__ = namespace(__name__, _HOMES)
