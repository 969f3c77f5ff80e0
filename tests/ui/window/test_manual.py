"""The manual's reference pages, which come from the models' declarations."""

from PySide6.QtCore import QUrl
from PySide6.QtGui import QTextDocument


def test_a_link_leads_to_a_models_reference_and_the_manual_turns_back(app):
    manual = app.window.manual()
    manual.turn_to("plants")
    manual.page.setSource(QUrl("reference/plants.md#parameters"))
    assert manual.page.toPlainText().startswith("Plants: reference")
    assert "founder_spacing" in manual.page.toPlainText()
    manual.turn_to("plants")
    assert "CLANS3" in manual.page.toPlainText()


def test_a_page_finds_its_pictures_after_one_in_another_folder(app):
    manual = app.window.manual()
    manual.turn_to("atoms")
    manual.contents.setCurrentRow(manual.contents.currentRow() + 1)
    manual.turn_to("plants")
    assert manual.page.document().resource(QTextDocument.ResourceType.ImageResource.value, QUrl("plants.png"))
