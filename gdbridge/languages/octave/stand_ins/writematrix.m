function writematrix(x, file, varargin)
  % Write numbers to a text file, with commas between them.
  dlmwrite(file, x, 'precision', 15);
end
