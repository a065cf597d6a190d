function gdbridge_enter(folder, functions, afresh)
  % gdbridge_enter (FOLDER, FUNCTIONS, AFRESH)
  % Make FOLDER the current one. On a move, or if AFRESH, forget FUNCTIONS and all globals.
  moves = ~builtin('strcmp', pwd(), folder);
  if moves  % cd reads the whole path again, which takes longer than most requests
    builtin('cd', folder);
  end
  % Only clearing by name drops persistent values, and a function that was found elsewhere under the same name.
  if moves || afresh
    builtin('clear', '-f', functions{:});
    builtin('clear', '-global');
  end
end
