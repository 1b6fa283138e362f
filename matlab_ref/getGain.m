function [gain, threshold] = getGain(entropy, data, column, continuous)
%GETGAIN Information gain of one column, given ENTROPY = getEntropy(DATA).
%   [GAIN, THRESHOLD] = GETGAIN(ENTROPY, DATA, COLUMN) gives a continuous
%   column's best threshold too, the smallest of equals. THRESHOLD is [] for a
%   categorical or constant column. CONTINUOUS is optional, as in createTree.
    if nargin < 4
        continuous = [];
    end
    [codes, continuous] = encodeTable(data, continuous);
    if ~isscalar(column) || ~any(column == 1:numel(continuous))
        error('id3:column', 'COLUMN must be a whole number from 1 to %d.', numel(continuous));
    end
    values = codes(:, column);
    classes = codes(:, end);
    levels = unique(values);

    if ~continuous(column) || isscalar(levels)
        gain = entropy - remainder(values, classes);
        threshold = [];
        return
    end
    gains = arrayfun(@(low) entropy - remainder(values > low, classes), levels(1:end-1));
    best = find(gains >= max(gains) - 1e-12, 1);
    gain = gains(best);
    threshold = midpoint(levels(best), levels(best + 1));
end

function total = remainder(groups, classes)
    % The order of operations matters here as in getEntropy.
    total = 0;
    for group = unique(groups)'
        here = groups == group;
        total = total + sum(here) / numel(classes) * getEntropy(classes(here));
    end
end

function middle = midpoint(low, high)
    middle = low / 2 + high / 2;    % low + high can overflow
    if middle < low || middle >= high    % adjacent doubles have nothing between them
        middle = low;
    end
end
