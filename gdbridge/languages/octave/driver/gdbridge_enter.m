function gdbridge_enter(folder, functions, afresh, added)
  % gdbridge_enter (FOLDER, FUNCTIONS, AFRESH, ADDED)
  % Make FOLDER the current one, with the folders in ADDED and no others before Octave's own on the path.
  % On a move, or if AFRESH, forget FUNCTIONS and all globals.
  gdbridge_path(added);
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
