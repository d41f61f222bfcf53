import pytest

from tests.service.server import running, until

PAIR = {"source": b"s", "target": b"t"}


def start(server, source=b"s", **files):
    files = PAIR | {"source": source, **files}
    return server.client.post("/match", files=files, headers={"Prefer": "wait=0, respond-async"})


def start_and_hold(server, gate):
    job = start(server, f"wait {gate}".encode()).json()
    until(lambda: server.client.get(job["url"]).json()["stage"] == "score")
    return job


def test_a_job_is_accepted_at_once_and_shows_its_stage_and_then_its_result(fake, tmp_path):
    response = start(fake, f"wait {tmp_path}/gate".encode())
    assert response.status_code == 202
    assert response.headers["Preference-Applied"] == "respond-async"
    url = response.headers["Location"]
    until(lambda: fake.client.get(url).json()["stage"] == "score")
    job = fake.client.get(url).json()
    assert (job["status"], job["progress"], job["result"]) == ("running", 0.5, None)
    (tmp_path / "gate").touch()
    job = fake.ended(job)
    assert (job["status"], job["result"]) == ("done", f"{fake.url}/results/{job['id']}")
    assert fake.client.get(job["result"]).text.count("<Cell>") == 2


def test_a_long_stage_moves_the_progress_on(fake, tmp_path):
    job = start(fake, f"advance {tmp_path}/gate".encode()).json()
    until(lambda: fake.client.get(job["url"]).json()["progress"] == 0.531)  # 4.25 of 8 stages
    (tmp_path / "gate").touch()
    assert fake.ended(job)["status"] == "done"


def test_a_failed_job_has_the_error_of_its_request(fake):
    job = fake.ended(start(fake, target=(None, "file:/elsewhere")).json())
    assert (job["status"], job["error"]["status"], job["error"]["field"]) == (
        "failed",
        403,
        "target",
    )


def test_cancelling_an_ended_job_keeps_its_result(fake):
    job = fake.ended(start(fake).json())
    assert fake.client.delete(job["url"]).json()["status"] == "done"
    assert fake.client.get(job["result"]).status_code == 200


@pytest.mark.parametrize("path", [f"/jobs/{'0' * 32}", f"/results/{'0' * 32}", "/results/%00"])
def test_an_unknown_id_is_not_found(fake, path):
    assert fake.client.get(path).status_code == 404


def test_a_replica_reports_cancels_and_serves_the_jobs_of_another(fake, tmp_path):
    done, held = fake.ended(start(fake).json()), start_and_hold(fake, tmp_path / "never")
    with running(tmp_path, fake=True, results=fake.results) as replica:
        assert replica.client.get(f"/results/{done['id']}").text.count("<Cell>") == 2
        assert replica.client.get(f"/jobs/{held['id']}").json()["status"] == "running"
        replica.client.delete(f"/jobs/{held['id']}")
        assert replica.ended(held)["status"] == "cancelled"
    assert fake.metric('ontoweld_queue_running{lane="small"}') == 0


def test_after_kill_9_results_remain_and_a_job_that_was_cut_off_says_so(tmp_path):
    with running(tmp_path, fake=True) as server:
        done, held = server.ended(start(server).json()), start_and_hold(server, tmp_path / "never")
        document = server.client.get(done["result"]).content
        server.process.kill()
    with running(tmp_path, fake=True) as server:
        assert server.client.get(f"/results/{done['id']}").content == document
        job = server.client.get(f"/jobs/{held['id']}").json()
    assert job["status"] == "interrupted"
    assert "send the request again" in job["error"]["detail"]


def test_a_job_killed_just_after_storing_its_result_is_done(fake):
    job = fake.ended(start(fake).json())
    record = fake.results / f"{job['id']}.job"
    until(lambda: not (fake.results / f"{job['id']}.lock").exists())
    record.write_text(record.read_text().replace('"done"', '"running"'))
    assert fake.client.get(job["url"]).json()["status"] == "done"


def test_a_full_disk_fails_the_request_and_leaves_only_whole_results(tmp_path, origin):
    with running(
        tmp_path, fake=True, allowed_hosts="127.0.0.1", limits={"RLIMIT_FSIZE": 200_000}
    ) as server:
        done = server.ended(start(server).json())
        url = origin.add("/repeat", b"repeat 5000")
        assert server.client.post("/match", data={"source": url, "target": url}).status_code == 507
        assert server.ended(start(server, b"repeat 5000").json())["error"]["status"] == 507
        large = PAIR | {"source": bytes(3_000_000)}
        assert server.client.post("/match", files=large).status_code == 507
        assert server.client.post("/match", files=PAIR).status_code == 200
        assert server.client.get(done["result"]).text.endswith("</rdf:RDF>\n")
    stored = [p.name for p in server.results.iterdir() if p.suffix not in (".job", ".lock")]
    assert stored == [f"{done['id']}.rdf"]
