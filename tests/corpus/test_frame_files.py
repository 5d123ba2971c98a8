from cxg.corpus import frame_files


def test_a_roleset_defined_twice_is_reported(tmp_path, caplog):
    for name, ids in [("a", ["go.01", "go.02"]), ("b", ["Go.01"])]:
        rolesets = "".join(f'<roleset id="{each}" name="in {name}"/>' for each in ids)
        (tmp_path / f"{name}.xml").write_text(f"<f><predicate>{rolesets}</predicate></f>")
    assert frame_files.load(tmp_path)["go.01"].description == "in b"
    [warning] = caplog.messages
    assert warning.endswith("the later definition is used: go.01 (a.xml and b.xml)")
