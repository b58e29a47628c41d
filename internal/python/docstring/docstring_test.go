package docstring

import (
	"maps"
	"testing"
)

func TestStylesGiveTheSameReading(t *testing.T) {
	want := map[string]string{"city": "The city's name, such as: London.", "days": "How many days."}
	for style, text := range map[string]string{
		"google": `Forecast it.

    Args:
        city (dict(str, int)): The city's name,
            such as: London.
        days: How many days.

    Returns:
        str: Text.
    Raises:
        ValueError: Never.
    `,
		"google, text below": "\n\tForecast it.\n\tArguments:\n\t\tcity:\n\t\t\tThe city's name, such as: London.\n\n" +
			"\t\tdays (int, optional): How many days.\n\t",
		"google, first entry too deep": "Forecast it.\n\nArgs:\n        days: How many days.\n" +
			"    city: The city's name,\n        such as: London.\n",
		"google, flat bullets": "Forecast it.\n\nParameters:\n- `city` (str): The city's name, such as: London.\n" +
			"- days - How many days.\nReturns:\nText.",
		"chinese headings": "Forecast it.\n\n    参数：\n        city（str）：The city's name, such as: London.\n" +
			"        days: How many days.\n    返回：\n        文本\n",
		"numpy": `
    Forecast it.

    Parameters
    ----------
    city : str
        The city's name,
        such as: London.
    days
        How many days.

    Returns
    -------
    str
        Text.
    `,
		"sphinx": `Forecast it.

    :param str city: The city's name,
        such as: London.
    :param days: How many days.
    :type days: int
    :returns: Text.
    :rtype: str
    `,
	} {
		if doc := Parse(text); doc.Description != "Forecast it." || !maps.Equal(doc.Params, want) {
			t.Errorf("%s: got %q and %q", style, doc.Description, doc.Params)
		}
	}
}

func TestProseIsKept(t *testing.T) {
	doc := Parse("Find it.\n\n    Args:\n        q: Words.\n\n    Note: use :func:`other` for more.\n" +
		"    Returns: one line.\n    ")
	if want := "Find it.\n\nNote: use :func:`other` for more.\nReturns: one line."; doc.Description != want {
		t.Errorf("got %q", doc.Description)
	}
}

func TestDialectsDiffer(t *testing.T) {
	const spaced = "Find it.\n\n    Fast.\n\n    Args:\n        q (str): Some\n            words.\n\n" +
		"    See the guide.\n    "
	const cramped = "Find it.\n    Args:\n        q: Words.\n    "
	const indented = "Find it.\n\nParameters\n---\n  q : str\n      Words."
	for name, test := range map[string]struct {
		dialect                     Dialect
		written, description, param string
	}{
		"raw":                       {Raw, cramped, cramped, ""},
		"cleaned":                   {Cleaned, cramped, "Find it.\nArgs:\n    q: Words.", ""},
		"lenient":                   {Parse, spaced, "Find it.\n\nFast.\n\nSee the guide.", "Some words."},
		"lenient, cramped":          {Parse, cramped, "Find it.", "Words."},
		"griffe":                    {Griffe, spaced, "Find it.\n\nFast.", "Some\nwords."},
		"griffe, cramped":           {Griffe, cramped, "Find it.\nArgs:\n    q: Words.", ""},
		"griffe, numpy":             {Griffe, "Find it.\n\nParameters\n---\nq : str\n    Words.", "Find it.", "Words."},
		"griffe, indented":          {Griffe, indented, indented, ""},
		"griffe, indented and more": {Griffe, indented + "\n\nReturns\n---\nstr", "Find it.", ""},
		"griffe, sphinx":            {Griffe, "Find it.\n\n:param q: Words.", "Find it.", "Words."},
		"paragraphs":                {Paragraphs, spaced, "Find it. Fast.", "Some words."},
		"paragraphs, cramped":       {Paragraphs, cramped, "Find it.\nArgs:\n    q: Words.", ""},
	} {
		if doc := test.dialect(test.written); doc.Description != test.description || doc.Params["q"] != test.param {
			t.Errorf("%s: got %q and %q", name, doc.Description, doc.Params)
		}
	}
}
