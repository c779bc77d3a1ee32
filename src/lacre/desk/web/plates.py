"""The route that serves a booklet's plates to the desk's pages, from memory."""

from aiohttp import web

from lacre.desk.web.unlocked import unlocked_and_exam

plate_routes = web.RouteTableDef()


@plate_routes.get(r"/tests/{exam}/items/{number:\d{1,7}}/{part:plates|options}/{index:\d{1,3}}")
async def plate(request: web.Request) -> web.Response:
    unlocked, exam = unlocked_and_exam(request)
    number, index = int(request.match_info["number"]), int(request.match_info["index"])
    if not 1 <= number <= exam.items:
        raise web.HTTPNotFound
    item = unlocked.items(exam)[number - 1]
    of_options = [option.plate for option in item.options]
    plates = item.plates if request.match_info["part"] == "plates" else of_options
    if index >= len(plates) or (found := plates[index]) is None:
        raise web.HTTPNotFound
    return web.Response(body=found.data, content_type=found.media_type)
