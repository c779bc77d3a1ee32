from django.urls import include, path

from lacre.site.sittings.views import playing, turns

_one_turn = [
    path("", turns.show, name="turn"),
    path("state/", turns.state, name="turn-state"),
    path("answers/", turns.save, name="turn-answers"),
    path("finish/", turns.finish, name="turn-finish"),
    path("items/<int:item>/plates/<int:number>/", turns.plate, name="turn-plate"),
    path("items/<int:item>/reading/", turns.reading, name="turn-reading"),
]

urlpatterns = [
    path("practice/", playing.practice_tests, name="practice"),
    path("practice/<slug:exam_id>/", playing.play, name="play"),
    path("practice/<slug:exam_id>/difficulty/", playing.difficulty, name="difficulty"),
    path("my-tests/", playing.my_tests, name="my-tests"),
    path("my-tests/<slug:exam_id>/", playing.sit, name="sit"),
    path("sittings/<slug:turn_id>/", include(_one_turn)),
]
