import subprocess
import sys
from pathlib import Path

import httpx

import reviewlens
from reviewlens.store.database import writing


def test_the_api_gives_the_library_s_figures(client, study):
    for name in ("summary", "compare", "trends", "impact", "phrases", "opinions", "reviews"):
        rows = client.get(f"/api/tables/{name}", params={"aspect": "battery"}).json()
        assert rows == getattr(study, name)(aspect="battery").to_dicts() != []
    assert client.get("/api/charts/heatmap?format=png").content.startswith(b"\x89PNG")


def test_a_batch_of_texts_is_read_in_order_and_not_stored(client, study):
    texts = ["Great sound.", "", "电池很差", str(study.path)]
    lines = client.post("/api/extract", json={"texts": texts}).json()
    assert [[o["feature"] for o in line["opinions"]] for line in lines[:3]] == [
        ["sound"],
        [],
        ["电池"],
    ]
    assert len(lines) == 4
    assert study.reviews().height == 380


def test_other_sites_can_neither_read_nor_change_the_study(client, study):
    change = {"action": "hide", "names": ["sound"]}
    foreign = [
        {"Host": "shop.example"},
        {"Origin": "http://shop.example"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Sec-Fetch-Site": "cross-site"},
    ]
    for headers in foreign:
        assert client.get("/api/study", headers=headers).status_code == 403
        assert client.post("/api/corrections", json=change, headers=headers).status_code == 403
    assert study.corrections() == []


def test_an_upload_s_name_is_never_opened(client):
    Path("secret.csv").write_text("text\nA secret\n")
    preview = client.post(
        "/api/uploads", params={"name": str(Path("secret.csv").resolve())}, content=b"text\nGood\n"
    )
    assert preview.json()["sample"] == {"text": ["Good"]}
    assert client.post("/api/job", json={"upload": "secret.csv"}).status_code == 404
    assert client.get("/static/%2e%2e/app.py").status_code == 404


def test_oversized_and_malformed_requests_get_the_reason(client):
    cases = [
        (
            client.post(
                "/api/extract",
                content=iter([b" " * 10**6] * 21),
                headers={"Content-Type": "application/json"},
            ),
            413,
            "20 MB",
        ),
        (client.post("/api/extract", json={"texts": ["a"] * 10_001}), 422, "10000"),
        (
            client.post("/api/extract", content=b"{", headers={"Content-Type": "application/json"}),
            422,
            "JSON",
        ),
        (client.post("/api/uploads?name=a.xlsx", content=b"text"), 400, "workbook"),
        (client.get("/api/tables/summary?since=soon"), 400, "not a date"),
    ]
    for response, status, reason in cases:
        assert response.status_code == status
        assert reason in response.json()["detail"]


def test_the_study_can_be_read_while_it_is_written(client, study):
    with writing(study.path):
        assert client.get("/api/tables/summary").status_code == 200
    reviewlens.analyze(["Great sound"], study=study.path)
    assert client.get("/api/study").json()["totals"]["reviews"] == 381


def test_another_address_needs_a_token_and_a_token_is_enforced(run, serve, study):
    refused = run("serve", study.path, "--host", "0.0.0.0")
    assert (refused.returncode, "--token" in refused.stderr) == (2, True)
    with httpx.Client(base_url=serve(study.path, "--token", "a-long-token"), timeout=60) as client:
        assert client.get("/api/study", params={"token": "wrông"}).status_code == 401
        assert client.get("/api/study", headers={"Authorization": "Bearer a-long-token"}).is_success
        assert client.get("/?token=a-long-token").headers["location"] == "/"
        assert client.get("/api/study").is_success


def test_generated_requests_never_break_the_server_or_its_schema(client):
    checks = "not_a_server_error,status_code_conformance,"
    checks += "content_type_conformance,response_schema_conformance"
    command = [
        Path(sys.executable).with_name("schemathesis"),
        "run",
        f"{client.base_url}/openapi.json",
    ]
    command += ["--checks", checks, "--phases", "fuzzing", "--max-examples", "25", "--seed", "1"]
    result = subprocess.run(
        [*command, "--suppress-health-check", "all"], capture_output=True, text=True
    )
    assert result.returncode == 0, result.stdout[-4000:]
