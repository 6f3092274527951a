#!/usr/bin/env escript
%% The peer of agent_rows.cpp. It answers each line on standard input with one number.
-mode(compile).

main(_) ->
    Nexts = [list_to_integer(Word) || Word <- string:tokens(io:get_line(""), " \n")],
    Count = length(Nexts),
    Left = atomics:new(1, []),
    Main = self(),
    Players = [spawn(fun() -> receive {next, Next} -> play(Next, 0, Left, Main) end end) || _ <- Nexts],
    ByNumber = list_to_tuple(Players),
    [Player ! {next, element(Next + 1, ByNumber)} || {Player, Next} <- lists:zip(Players, Nexts)],
    serve(Players, Count, Left).

serve(Players, Count, Left) ->
    case io:fread("", "~a ~d") of
        {ok, [Command, Number]} ->
            io:format("~b~n", [answer(Command, Number, Players, Count, Left)]),
            serve(Players, Count, Left);
        eof ->
            ok
    end.

answer(play, Hops, Players, Count, Left) ->
    atomics:put(Left, 1, Count),
    lists:foldl(fun(Player, Number) -> Player ! Number bsl 8 + Hops, Number + 1 end, 0, Players),
    receive done -> 0 end;
answer(digest, _, Players, _, _) ->
    Fold = fun(Player, Digest) ->
        Player ! total,
        receive {total, Total} -> (Digest * 31 + Total) band 16#ffffffff end
    end,
    lists:foldl(Fold, 0, Players);
answer(bytes, _, _, _, _) ->
    Idle = spawn(erlang, hibernate, [erlang, exit, [normal]]),
    timer:sleep(50),
    element(2, process_info(Idle, memory)).

%% A ball is a bare integer, which is the cheapest message: its number, and below that the hops that are left.
play(Next, Total, Left, Main) ->
    receive
        total ->
            Main ! {total, Total},
            play(Next, Total, Left, Main);
        Ball when Ball band 255 > 1 ->
            Next ! Ball - 1,
            play(Next, Total + Ball, Left, Main);
        Ball ->
            atomics:sub_get(Left, 1, 1) == 0 andalso (Main ! done),
            play(Next, Total + Ball, Left, Main)
    end.
