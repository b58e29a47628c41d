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
