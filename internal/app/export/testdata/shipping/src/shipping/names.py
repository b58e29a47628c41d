def print_label(
    config: str,
    json: str,
    schema: str,
    agent: str,
    model_config: str,
    ctx: str,
    callbacks: str,
    _hidden: str,
    run_manager: str = "r",
    tool_context: str = "t",
    runtime: str = "",
    args: str = "a",
) -> str:
    r'''Print a label that says "fragile" or """this way up""" at C:\new\table. Use it for any parcel.

    It has {braces}, [[brackets]] and a line so long that it cannot be written as one literal on one line at all.

    Args:
        config: The first word, at 20 °C.
        json: The 'second' word.
        schema: The "third" word.
        agent: The fourth word.
        model_config: The fifth word.
        ctx: The sixth word.
        callbacks: The seventh word.
        _hidden: The eighth word.
        run_manager: The ninth word.
        tool_context: The tenth word.
        runtime: A word that is left out.
        args: The last word.
    '''
    return "".join(
        [config, json, schema, agent, model_config, ctx, callbacks, _hidden, run_manager, tool_context, runtime, args]
    )
