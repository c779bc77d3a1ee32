from django.urls import path

from lacre.site.authoring.views import composer, importing, item_form, items, scans

urlpatterns = [
    path("items/", items.mine, name="my-items"),
    path("write/", item_form.new, name="new-item"),
    path("write/image/", item_form.image, name="item-image"),
    path("write/standard/", item_form.standard_preview, name="standard-preview"),
    path("write/reading/", item_form.reading, name="answer-reading"),
    path("write/trial/", item_form.trial, name="answer-trial"),
    path("write/vision/", item_form.vision_preview, name="vision-preview"),
    path("item/<slug:item_id>/", items.show, name="item"),
    path("item/<slug:item_id>/plates/<int:number>/", items.plate, name="item-plate"),
    path("item/<slug:item_id>/edit/", item_form.edit, name="edit-item"),
    path("item/<slug:item_id>/delete/", items.delete, name="delete-item"),
    path("compose/", composer.compose, name="compose"),
    path("compose/cells/", composer.cells, name="compose-cells"),
    path("compose/preview/", composer.preview, name="compose-preview"),
    path("compose/again/<slug:item_id>/", composer.compose, name="recompose"),
    path("import/", importing.import_items, name="import-items"),
    path("import/preview/", importing.preview, name="import-preview"),
    path("import/cards/", importing.cards, name="import-cards"),
    path("import/last/", importing.last, name="last-import"),
    path("import/template.csv", importing.template, name="import-template"),
    path("tests/<slug:exam_id>/scan/", scans.editor, name="scan"),
    path("tests/<slug:exam_id>/scan/pages/", scans.pages, name="scan-pages"),
    path("tests/<slug:exam_id>/scan/seal/", scans.seal, name="scan-seal"),
]
