from tellback.structure.mentions import name_at, sole_bearers


def test_a_shared_form_names_nobody():
    assert sole_bearers({"Ann Lee": {"Ann", "Lee"}, "Bo Lee": {"Bo", "Lee"}}) == {"Ann": "Ann Lee", "Bo": "Bo Lee"}


def test_the_longest_name_is_taken():
    words, names = ("ask", "ann", "lee"), {("ann",), ("ann", "lee")}
    assert [name_at(words, start, names, longest=4) for start in range(3)] == [(), ("ann", "lee"), ()]
    assert name_at(words, 1, names, longest=1) == ("ann",)
