"""The manual's reference pages, which come from the models' declarations."""

from PySide6.QtCore import QUrl


def test_a_link_leads_to_a_models_reference_and_the_manual_turns_back(app):
    manual = app.window.manual()
    manual.turn_to("plants")
    manual.page.setSource(QUrl("reference/plants.md#parameters"))
    assert manual.page.toPlainText().startswith("Plants: reference")
    assert "founder_spacing" in manual.page.toPlainText()
    manual.turn_to("plants")
    assert "CLANS3" in manual.page.toPlainText()
