function [codes, continuous] = encodeTable(data, continuous)
%ENCODETABLE A table as a matrix of numbers that sort as its cells do.
%   A column of numbers, or of text that spells them, keeps its values. In any
%   other column each cell becomes its rank as text. A matrix passes through.
%
%   CONTINUOUS has one logical per attribute. Unless it is given, a column of
%   numbers is continuous, except when all are whole numbers from -9 to 9.
    if isempty(data) || ~(iscell(data) || isnumeric(data))
        error('id3:data', 'DATA must be a cell array or a matrix, with at least one row.');
    end
    numeric = true(1, size(data, 2));
    if iscell(data)
        codes = cellfun(@asNumber, data);
        numeric = ~any(isnan(codes), 1);
        for i = find(~numeric)
            [~, ~, ranks] = unique(cellfun(@asText, data(:, i), 'UniformOutput', false));
            codes(:, i) = ranks;
        end
    else
        codes = double(data);
    end
    if ~all(isfinite(codes(:)))
        error('id3:data', 'DATA holds NaN or Inf. Fill in or remove those rows.');
    end

    if nargin < 2 || isempty(continuous)
        continuous = numeric & any(abs(codes) > 9 | codes ~= round(codes), 1);
        continuous = continuous(1:end-1);
    else
        continuous = logical(continuous(:)');
        if numel(continuous) ~= numel(numeric) - 1 || any(continuous & ~numeric(1:end-1))
            error('id3:continuous', ...
                  'CONTINUOUS needs one logical per attribute, true only for columns of numbers.');
        end
    end
end

function number = asNumber(item)
    number = NaN;
    if ischar(item)
        % str2double alone would also take 'i', 'Inf' and '1,2'.
        if ~isempty(regexp(item, '^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?$', 'once'))
            number = str2double(item);
        end
    elseif (isnumeric(item) || islogical(item)) && isscalar(item) && isreal(item) && ~isnan(item)
        number = double(item);
    else
        error('id3:data', 'Every cell of DATA must be a char vector or one real number.');
    end
end
