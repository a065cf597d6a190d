function value = input(prompt, varargin)
  % VALUE = input (PROMPT)
  % TEXT = input (PROMPT, 's')
  % Return the next --answer, in place of what a person would type.
  if ~nargin
    gdbridge_unset('input');
  end
  value = gdbridge_case('answer');
  if ~ischar(value)
    error('the code calls input("%s"), and nobody is there to type. Give each reply with --answer', prompt);
  elseif isempty(value) && nargin < 2
    value = [];
  elseif nargin < 2
    value = eval(value);
  end
end
