function node = createTree(data, feature, continuous)
%CREATETREE Grow an ID3 decision tree.
%   NODE = CREATETREE(DATA, FEATURE) takes a cell array with one sample a row
%   and the class last, and a cell array with the attributes' names.
%   NODE = CREATETREE(DATA, FEATURE, CONTINUOUS) says which attributes are
%   continuous, one logical each; see encodeTable for the default.
%
%   Fields of a node, [] where they do not apply:
%     value      a leaf's class (1x1 cell)
%     name       the attribute that the PARENT splits on (1x1 cell)
%     branch     that attribute's value here, or '<=' or '>' (1x1 cell)
%     children   a row of nodes
%     threshold  the number that '<=' or '>' refers to
    if nargin < 3
        continuous = [];
    end
    % Decided once: a subset of a column can look like another kind.
    [codes, continuous] = encodeTable(data, continuous);
    if ~iscell(feature) || numel(feature) ~= numel(continuous)
        error('id3:feature', 'FEATURE must be a cell array of %d names.', numel(continuous));
    end
    if ~iscell(data)
        data = num2cell(data);
    end
    node = grow(data, codes, feature, continuous);
end

function node = grow(data, codes, feature, continuous)
    node = struct('value', [], 'name', [], 'branch', [], 'children', [], 'threshold', []);
    varies = max(codes, [], 1) > min(codes, [], 1);
    if ~varies(end) || ~any(varies(1:end-1))
        [~, row] = mostType(codes);
        node.value = data(row, end);
        return
    end

    [column, threshold] = bestFeature(codes, continuous);
    kept = 1:numel(feature);
    if continuous(column)
        group = 1 + (codes(:, column) > threshold);
        branches = {'<=', '>'};
    else
        [~, first, group] = unique(codes(:, column), 'first');
        branches = data(first, column);
        kept(column) = [];
    end

    children = cell(1, numel(branches));
    for i = 1:numel(branches)
        here = group == i;
        child = grow(data(here, [kept, end]), codes(here, [kept, end]), ...
                     feature(kept), continuous(kept));
        child.name = feature(column);
        child.branch = branches(i);
        child.threshold = threshold;
        children{i} = child;
    end
    node.children = [children{:}];
end
