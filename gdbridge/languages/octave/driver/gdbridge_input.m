function value = gdbridge_input(prompt, varargin)
  % VALUE = gdbridge_input (PROMPT)
  % TEXT = gdbridge_input (PROMPT, 's')
  % Stands in for input, taking the next --answer.
  value = gdbridge_case('answer');
  if ~ischar(value)
    error('the code calls input("%s"), and nobody is there to type. Give each reply with --answer', prompt);
  elseif isempty(value) && nargin < 2
    value = [];
  elseif nargin < 2
    value = eval(value);
  end
end
