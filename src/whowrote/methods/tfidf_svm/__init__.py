"""TF-IDF with an RBF support vector machine, as in the SVM and XLNet paper."""

from whowrote.methods.tfidf_svm.method import TfidfSvm

__all__ = ["TfidfSvm"]
