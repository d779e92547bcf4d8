import pytest

from knowledge.passage import Quote, code_spans


def code_in(found):
    return [it.text[start:end] for it in found.passages for start, end in code_spans(it.text)]


def line_of(found, words):
    (passage,) = [it for it in found.passages if words in it.text]
    start = passage.text.index(words)
    return Quote(passage, start, start + len(words)).place.line


def test_a_code_block_keeps_its_fences_language_and_indentation(read):
    text = "# T\n\n1. Run:\n\n   ~~~yaml title=x\n     a: **1**\n\n   b: 2\n   ~~~\n\nThen wait.\n"
    found = read("a.md", text)
    assert code_in(found) == ["```yaml\n  a: **1**\n\nb: 2\n```"]
    assert [line_of(found, it) for it in ("Run", "a: ", "b: 2", "Then")] == [3, 6, 8, 11]


@pytest.mark.parametrize(
    ("name", "text", "language", "lines"),
    [
        ("a.md", "Run:\n\n    make: all\n    make: test\n\nThen wait.", "", [3, 4, 6]),
        (
            "a.html",
            "<p>Run:</p><pre><code class='lang-sh'>make: all\nmake: test</code></pre>Then wait.",
            "sh",
            [1, 2, 2],
        ),
        ("a.html", "<p>Run:\n<pre>\nmake: all\nmake: test\n</pre>\n<p>Then wait.", "", [3, 4, 6]),
    ],
)
def test_fences_that_the_file_lacks_take_no_line(read, name, text, language, lines):
    found = read(name, text)
    (code,) = code_in(found)
    assert code.split() == ["```" + language, "make:", "all", "make:", "test", "```"]
    assert [line_of(found, it) for it in ("all", "test", "Then")] == lines


def test_a_code_block_is_cut_only_when_very_long_and_then_each_part_is_fenced(read):
    def script(count):
        lines = "".join(f"step: {it}. Go on.\n" for it in range(count))
        return read("a.md", f"{'Some words. ' * 50}\n\nRun:\n\n```sh\n{lines}```\n\nThe end.")

    assert len(code_in(script(100))) == 1
    found = script(1000)
    assert len(code_in(found)) > 3
    assert sum(it.count("step") for it in code_in(found)) == 1000
    assert [line_of(found, it) for it in ("step: 777.", "The end")] == [783, 1008]


def test_a_fence_inside_code_does_not_end_it(read):
    text = "````md\n# not a heading\n```sh\nls\n```\n````"
    assert code_in(read("a.md", text)) == [text]


@pytest.mark.parametrize(
    ("written", "seen"),
    [
        ('See [leave]({% page "/leave/" %}) first.', "See leave first."),
        ('See [disks]({{< ref "./disks.md" >}}).', "See disks."),
        ("See [fees]({{ site.baseurl }}/fees).", "See fees."),
        ('Ask in {% channel "travel" %} today.', "Ask in travel today."),
        ('A {{< tooltip text="pod" term_id="p" >}} runs.', "A pod runs."),
        ('Use 1{{< param "minor" >}}2 or {{ site.version }}.', "Use 1[…]2 or […]."),
        ("{% alert %}\n    Pay in 5 days.\n{% endalert %}", "Pay in 5 days."),
        ("{{% note %}}\nPay in 5 days.\n{{% /note %}}", "Pay in 5 days."),
        ("{% comment %}\nPay 9.\n{% endcomment %}\nPay 5.\n{: .note }", "Pay 5."),
        ('<Tabs>\n  <Tab title="Cash">\n    Pay 5.\n  </Tab>\n</Tabs>', "Cash\nPay 5."),
        ('!!! note "Cash"\n\n    Pay 5.', "Cash\n\nPay 5."),
        ("> [!WARNING]\n> Pay 5.", "Warning:\nPay 5."),
        ("Cash[[cash]]", "Cash"),
        (":::tip\nPay 5.\n:::", "Pay 5."),
        ("{% highlight sh %}\nls\n{% endhighlight %}", "```sh\nls\n```"),
        (
            "Write `{% if a %}`, {{name}} or <Your name>.",
            "Write {% if a %}, {{name}} or <Your name>.",
        ),
        ("```\n{% if a %}\n```", "```\n{% if a %}\n```"),
    ],
)
def test_site_generators_tags_are_markup(read, written, seen):
    found = read("a.md", f"# One\n\n{written}\n\n# Two {{#two}}\n\nLast.")
    assert [(it.heading, it.text) for it in found.passages] == [("One", seen), ("Two", "Last.")]
    assert found["Last"].place.line == written.count("\n") + 7
