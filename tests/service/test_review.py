import json

from tests.service.server import running


def decisions(result):
    rejected = result["correspondences"][0] | {"rejected": True}
    return {"decisions": json.dumps({"correspondences": [rejected]}).encode()}


def test_a_basis_stands_for_the_files_in_each_process_that_has_had_them(service, pair, tmp_path):
    result = service.client.post("/match?format=json&topK=2", files=pair)
    decided = decisions(result.json())
    files = pair | {"result": result.content} | decided
    first = service.client.post("/review", files=files).json()
    assert [row.get("rejected") for row in first["correspondences"]].count(True) == 1
    brief = {"data": {"basis": first["basis"]}, "files": decided}
    assert service.client.post("/review", **brief).json() == first
    assert "\tNot\t" in service.client.post("/review?format=sssom", **brief).text

    with running(tmp_path) as other:
        refused = other.client.post("/review", **brief)
        assert (refused.status_code, refused.json()["field"]) == (400, "basis")
        assert other.client.post("/review", files=files).json() == first
        assert other.client.post("/review", **brief).json() == first


def test_an_export_resumes_as_a_result_and_its_decisions(service, pair):
    result = service.client.post("/match?format=json", files=pair)
    files = pair | {"result": result.content} | decisions(result.json())
    export = service.client.post("/review?format=sssom&threshold=0.8", files=files).content
    resumed = service.client.post("/resume", files=pair | {"inputAlignment": export}).json()
    assert resumed["correspondences"] == result.json()["correspondences"]
    (decision,) = resumed["decisions"]["correspondences"]
    assert (decision["rejected"], resumed["decisions"]["threshold"]) == (True, 0.8)


def test_a_missing_field_or_a_wrong_format_is_named(service, pair):
    empty = b'{"correspondences": []}'
    problems = [
        service.client.post("/review", files=pair),
        service.client.post("/review", files={"result": empty, "source": pair["source"]}),
        service.client.post("/resume", files=pair),
        service.client.post("/resume?format=sssom", files=pair | {"inputAlignment": empty}),
    ]
    assert [(each.status_code, each.json()["field"]) for each in problems] == [
        (400, field) for field in ("result", "target", "inputAlignment", "format")
    ]
