function gdbridge_serve()
  % gdbridge_serve ()
  % Run each request whose file is named on standard input: how an Octave started without oct2py is driven.
  while true
    request_file = '';
    % One character at a time, since fgetl looks past the end of the line and would wait there.
    while (letter = fread(stdin, 1, 'uint8')) ~= 10
      request_file(end + 1) = letter;
    end
    if isempty(letter)
      return
    end
    gdbridge_run(request_file);
    fputs(stdout, "\ngdbridge done\n");
    fflush(stdout);
  end
end
